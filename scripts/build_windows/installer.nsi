; Interviews, keys and imported models are in the user's data folder, which nothing here changes.
; Only what was installed is deleted, by name, as the user may have chosen a folder that holds other things.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
AllowSkipFiles off
SetCompressor zlib
SetCompress ${COMPRESS}

!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh

!define REGISTERED "Software\Microsoft\Windows\CurrentVersion\Uninstall\memvoice"
!define USUAL_FOLDER "$LOCALAPPDATA\Programs\memvoice"
!define RUNTIME "$INSTDIR\${PYTHON}"
!define ICON "$INSTDIR\memvoice.ico"
!define SHORTCUT '"${RUNTIME}\pythonw.exe" "-m memvoice_windows page" "${ICON}"'

Name "memvoice ${VERSION}"
OutFile "${OUT}"
InstallDir "${USUAL_FOLDER}"
InstallDirRegKey HKCU "${REGISTERED}" InstallLocation
BrandingText "A research tool, not a medical device"

!define MUI_ICON "${STAGE}/memvoice.ico"
!define MUI_UNICON "${STAGE}/memvoice.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${STAGE}/panel.bmp"
!define MUI_WELCOMEPAGE_TEXT "This installs memvoice for you alone, so sign in as the person who will run the visits. \
    It takes a few minutes, and needs no network or administrator.$\n$\n\
    If memvoice is here already, it is replaced. Interviews, keys and models are kept."
!define MUI_FINISHPAGE_TITLE "memvoice is ready"
!define MUI_FINISHPAGE_TEXT "The memvoice shortcut, on the desktop and in the Start menu, opens the nurse's page in \
    your browser. That can take a few seconds."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "Open memvoice now"
!define MUI_FINISHPAGE_RUN_FUNCTION OpenPage
!define MUI_UNCONFIRMPAGE_TEXT_TOP "The program will be removed. Patients' recordings and reports, keys and models stay \
    in $LOCALAPPDATA\memvoice. Deal with them before this computer goes to someone else."

!insertmacro MUI_PAGE_WELCOME
!define MUI_PAGE_CUSTOMFUNCTION_PRE SkipForAnUpgrade
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets no one write to a library that is loaded.
!macro RefuseWhileRunning
    ${DoWhile} ${FileExists} "${RUNTIME}\${PYTHON_DLL}"
        ClearErrors
        FileOpen $0 "${RUNTIME}\${PYTHON_DLL}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "memvoice is still running, even if its page \
            is closed. Open it from its shortcut, let any visit finish, and press Close memvoice. Then press Retry." \
            /SD IDCANCEL IDRETRY`
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

; Leaves the exit status in $0, and tells Explorer that the PATH has changed.
!macro RunStep step
    nsExec::ExecToLog '"${RUNTIME}\python.exe" -m memvoice_windows ${step}'
    Pop $0
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

; In another folder, the old copy would stay, and come first on the PATH.
Function SkipForAnUpgrade
    ${If} ${FileExists} "$INSTDIR\uninstall.exe"
    ${AndIf} ${FileExists} "${RUNTIME}"
        Abort
    ${EndIf}
FunctionEnd

Function CheckFolder
    ClearErrors
    CreateDirectory "$INSTDIR"
    GetTempFileName $0 "$INSTDIR"
    ${If} ${Errors}
        MessageBox MB_OK|MB_ICONEXCLAMATION "You can't write to that folder. The usual one has been put back."
        StrCpy $INSTDIR "${USUAL_FOLDER}"
        SendMessage $mui.DirectoryPage.Directory ${WM_SETTEXT} 0 "STR:$INSTDIR"
        Abort
    ${EndIf}
    Delete $0
FunctionEnd

Function OpenPage
    Exec '"${RUNTIME}\pythonw.exe" -m memvoice_windows page'
FunctionEnd

Section
    !insertmacro RefuseWhileRunning
    ; An earlier release's speech models stay, as the site's model may have been trained with them.
    RMDir /r "${RUNTIME}\Lib"
    RMDir /r "${RUNTIME}\DLLs"
    Delete "${RUNTIME}\*.*"

    SetOutPath "$INSTDIR"
    File "${STAGE}/edge.exe" "${STAGE}/licences.txt" "${STAGE}/memvoice.ico"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    SetOutPath "${RUNTIME}"
    File /r "${STAGE}/${PYTHON}/*"

    WriteRegStr HKCU "${REGISTERED}" DisplayName memvoice
    WriteRegStr HKCU "${REGISTERED}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${REGISTERED}" DisplayIcon "${ICON}"
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${REGISTERED}" EstimatedSize $0
    WriteRegDWORD HKCU "${REGISTERED}" NoModify 1
    WriteRegStr HKCU "${REGISTERED}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${REGISTERED}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${REGISTERED}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'

    SetOutPath "$PROFILE" ; where the shortcuts start
    CreateShortcut "$SMPROGRAMS\memvoice.lnk" ${SHORTCUT}
    CreateShortcut "$DESKTOP\memvoice.lnk" ${SHORTCUT}

    DetailPrint "Checking that memvoice starts. This can take a minute."
    !insertmacro RunStep install
    ${If} $0 != 0
        SetDetailsView show
        MessageBox MB_OK|MB_ICONSTOP "memvoice was copied, but would not start. Show your IT service the details." /SD IDOK
        SetErrorLevel 2
        Abort
    ${EndIf}
SectionEnd

Section Uninstall
    !insertmacro RefuseWhileRunning
    !insertmacro RunStep uninstall
    Delete "$SMPROGRAMS\memvoice.lnk"
    Delete "$DESKTOP\memvoice.lnk"
    DeleteRegKey HKCU "${REGISTERED}"
    RMDir /r "${RUNTIME}"
    Delete "$INSTDIR\edge.exe"
    Delete "$INSTDIR\licences.txt"
    Delete "${ICON}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
SectionEnd
